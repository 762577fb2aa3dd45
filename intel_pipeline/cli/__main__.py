from intel_pipeline.cli.main import main

main()
