"""The pages of the review site. Templates loop and place; they decide nothing."""
