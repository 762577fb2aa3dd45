load_from:
  - python_module:
      module_name: intel_pipeline.definitions
      location_name: intel_pipeline
