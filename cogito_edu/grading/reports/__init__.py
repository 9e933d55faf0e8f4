"""What is written from the records: pages, tables, feedback and the filled gradebook."""
