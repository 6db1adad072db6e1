"""Arrays and labels in; estimates, intervals and p-values out."""
