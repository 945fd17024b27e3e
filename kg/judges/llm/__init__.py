"""A language model, on any server. One file a task, each with its prompt, its reply and its checks."""
