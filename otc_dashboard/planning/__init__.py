"""The one place that joins the sciences: a study and a scenario give a plan."""
