from skillshift.cli import main

raise SystemExit(main())
