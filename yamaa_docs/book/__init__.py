"""What is said about a dataset or a study, as tables that know no format."""
