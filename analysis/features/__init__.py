"""Things to count in an opening deal, which may predict how hard it is."""
