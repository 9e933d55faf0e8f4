"""What keeps a submission from harming the machine that marks it.

`inside` and `audit` run in the child, and import little so that it starts quickly. `template` and
`sweeper` are processes of their own. The rest run in the grader.
"""
