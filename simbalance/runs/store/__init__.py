"""Where rows are kept: the results folder and its manifest."""
