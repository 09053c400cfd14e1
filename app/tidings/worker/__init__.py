"""Jobs, the schedule, and the pipeline that calls the other packages in order."""
