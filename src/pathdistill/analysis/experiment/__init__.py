"""What is analysed: the request, the lists and whole tables, and their backgrounds."""
