from intel_pipeline_tests.notify.servers import linear, slack

__all__ = ["linear", "slack"]
