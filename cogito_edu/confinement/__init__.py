"""What keeps a submission from harming the machine that marks it.

`inside`, `audit` and `sandbox` run in the child, and import little so that it starts quickly.
`guest` runs inside the sandbox. `template` and `sweeper` are processes of their own. The rest run
in the grader.
"""
