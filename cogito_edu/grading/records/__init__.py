"""What a folder of marks keeps: the grader's run, the students' work, and people's marks."""
