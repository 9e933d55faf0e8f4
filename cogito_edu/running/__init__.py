"""The student's side: loading, calling, tracing and stopping their code. It knows no answers."""
