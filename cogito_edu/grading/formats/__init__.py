"""Zips, folders and spreadsheets, in all the ways that people save them."""
