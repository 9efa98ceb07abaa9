"""The compiled loop that tries designs. It shares no code with the solver and the disassembler, which check it."""
