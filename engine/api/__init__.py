"""The public functions, one for each command. They check their options, and call the layers below."""
