version: 2

sources:
  - name: raw
    description: What the agents' logs said, repeats included. ingest/schema.py has the columns.
    tables:
      - {name: reads, description: One row per reading of a file.}
      - {name: sessions, description: One row per thread and file.}
      - {name: usage, description: One row per report of a request's tokens.}
      - {name: blocks, description: "One row per piece of a message: its kind, size, time and tool."}
      - {name: events, description: "Compactions, permissions, web searches, subagent links and more."}
      - {name: bad_lines, description: One row per line that could not be read.}
      - {name: reparsed, description: Lines that a newer parser has read again.}

  - name: new
    description: The part of the raw tables that the last build did not see.
    tables:
      - {name: reads, description: New readings of files.}
      - {name: sessions, description: Their threads.}
      - {name: usage, description: Their reports of tokens.}
      - {name: blocks, description: Their pieces of messages.}
      - {name: events, description: Their events.}
      - {name: reparsed, description: Their lines that an older parser had read.}

  - name: last_build
    description: These models as the last build made them. A full build reads none.
    tables:
      - {name: int_session_links, description: The links among the rows that it saw.}
      - {name: int_projects, description: Its project for each folder.}
      - {name: int_price_versions, description: Its rates.}
      - {name: int_regions, description: Its regional multipliers.}
      - {name: fct_turns, description: "Its turns, until this build replaces some."}

  - name: inputs
    description: The price seeds, the team's own prices and the settings, as of this refresh.
    tables:
      - {name: price_lists, description: The day through which each seeded list was reviewed.}
      - {name: list_prices, description: Vendors' standard rates by date.}
      - {name: service_tiers, description: "Multipliers for fast, priority and other tiers."}
      - {name: regions, description: Multipliers for US-only and regional inference.}
      - {name: model_aliases, description: Exact other names of listed models.}
      - {name: bedrock_prefixes, description: The region that each Bedrock prefix stands for.}
      - {name: web_search_fees, description: The fee for one web search.}
      - {name: pages, description: One row per saved price page.}
      - {name: page_rates, description: The rates that those pages print.}
      - {name: reviewed_pages, description: Pages whose large moves the team has accepted.}
      - {name: team_prices, description: The rows of inputs/prices.csv.}
      - {name: seat_prices, description: What a seat on each plan costs a month.}
      - {name: people, description: The rows of inputs/people.csv.}
      - {name: person_names, description: "Each name and alias in it, in lower case."}
      - {name: person_plans, description: The plans on each of its lines.}
      - {name: budgets, description: The rows of inputs/budgets.csv.}
      - {name: tasks, description: The rows of inputs/tasks.csv.}
      - {name: attempts, description: The rows of inputs/attempts.csv.}
      - {name: task_files, description: The files that each task's merge changed.}
      - {name: settings, description: One row with the settings that models need.}

  - name: history
    description: What earlier refreshes published. orchestration/history_schema.py has the columns.
    tables:
      - {name: refreshes, description: One row per refresh.}
      - {name: turns, description: One row per refresh and turn that it changed.}
      - {name: effects, description: "Each refresh's changes to the totals, by cause."}

  - name: earlier_book
    description: The price book of the last refresh.
    tables:
      - {name: price_versions, description: Its rates.}
      - {name: model_names, description: Its other names for models.}
      - {name: regions, description: Its regional multipliers.}
      - {name: web_search_fees, description: Its search fees.}
