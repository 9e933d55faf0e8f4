"""The marking screen. Python makes its HTML; the browser shows that, and sends back each action."""
