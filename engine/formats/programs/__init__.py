"""Other programs' deal numbers, rules and files, with a module for each program's format."""
