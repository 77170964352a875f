"""One script for each page. Each takes a snapshot, draws, and passes the clicks on."""
