"""A language model, through Ollama. One file a task, each with its prompt, its reply and its checks."""
