"""What keeps a submission from harming the machine that marks it.

`inside` and `audit` run in the child, and import little so that it starts quickly. `sweeper` is a
process of its own. The rest run in the grader.
"""
