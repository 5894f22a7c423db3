"""What every question is made of, and the steps from its options to its result."""
