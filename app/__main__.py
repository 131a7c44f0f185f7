from afford.cli import main

raise SystemExit(main())
