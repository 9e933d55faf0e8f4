"""The rules: cards, the layouts of one round, and dealing. They need nothing else in the kit."""
