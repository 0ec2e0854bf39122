# Fabric notebook source

# METADATA ********************

# META {
# META   "kernel_info": {
# META     "name": "synapse_pyspark"
# META   }
# META }

# PARAMETERS CELL ********************

pipeline_run_id = ""
pipeline_name = ""
workspace_id = ""
failed_activity = ""
error_code = ""
error_message = ""

# CELL ********************

# Appends one row to ops_pipeline_failures in the notebook's default lakehouse.
# It raises if it cannot: the Completed edge after it still sends the mail.
from datetime import datetime, timezone

if not pipeline_run_id:
    raise ValueError("pipeline_run_id is empty. Run this notebook from a pipeline.")

SCHEMA = "pipeline_run_id string, pipeline_name string, workspace_id string, failed_activity string, error_code string, error_message string, logged_at_utc timestamp"

# The message goes in as a value, never as part of a query, so its quotes do no harm.
row = (
    pipeline_run_id,
    pipeline_name,
    workspace_id,
    failed_activity,
    error_code,
    (error_message or "")[:4000],
    datetime.now(timezone.utc),
)
spark.createDataFrame([row], SCHEMA).write.format("delta").mode("append").saveAsTable("ops_pipeline_failures")
