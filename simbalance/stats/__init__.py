"""What several questions share: tallies, intervals, estimates and differences."""
