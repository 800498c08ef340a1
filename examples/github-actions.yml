# Copy to .github/workflows/goal.yml. It works on GOAL.md, and pushes a branch only if the goal is proven.
# Set the variable GOALPOST_GIT_URL (git+https://HOST/PATH.git#COMMIT) and the secret ANTHROPIC_API_KEY.
name: Goal

on: workflow_dispatch

permissions:
  contents: write

jobs:
  goal:
    runs-on: ubuntu-24.04
    # Above --max-time, so that Goalpost stops first and reports.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          # The agent must not find a token that can push.
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - name: Install Goalpost
        working-directory: ${{ runner.temp }}
        env:
          GOALPOST_GIT_URL: ${{ vars.GOALPOST_GIT_URL }}
        run: |
          npm pack "${GOALPOST_GIT_URL:?Set this variable in the repository}"
          npm install -g ./goalpost-*.tgz

      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y bubblewrap
          # Ubuntu 24.04 otherwise denies bubblewrap its user namespace.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Set up the project
        run: |
          npm ci
          git config user.name "Goalpost"
          git config user.email "goalpost@example.invalid"

      - name: Work on the goal
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          code=0
          goal follow GOAL.md --agent builtin --max-cost 5 --max-time 1h --no-wait || code=$?
          case $code in
            0) echo "The goal is proven." ;;
            2) echo "::error::The goal could not start. The line above says why." ;;
            3) echo "::error::The goal is blocked, and needs a person." ;;
            4) echo "::error::A limit was reached before the goal was proven." ;;
            5) echo "::error::The provider's quota is spent. Run this job again later." ;;
            *) echo "::error::Goalpost stopped with exit code $code." ;;
          esac
          exit "$code"

      - name: Report
        if: ${{ !cancelled() }}
        run: goal report >> "$GITHUB_STEP_SUMMARY"

      - name: Push the proven work
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git push --no-verify origin "HEAD:refs/heads/goal/$GITHUB_RUN_ID"
