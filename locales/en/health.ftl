command-status = What is working, and what is not
part-model = Model { $name }
part-search = Web search
part-worker = Web reader
part-calendar = Calendar { $name }
part-sheet = Sheet { $name }
part-mcp = MCP server { $name }
part-disk = Disk
part-backup = Nightly backup
span-moment = under a minute
span-minutes = { $count ->
    [one] a minute
    *[other] { $count } minutes
    }
span-hours = { $count } hours
span-days = { $count } days
health-broken = { $part } has a problem
health-what-next = I will say when it works again. For more, run “butler doctor” where I am installed.
health-recovered = { $part } works again
health-lasted = The problem lasted { $time }.
health-disk-low = Only { $free } MB are free. Delete something on that disk, until at least { $needed } MB are.
health-no-worker = The program research-worker is missing, so I cannot read the web or documents. Install it beside the butler program.
status-heading = { $failing ->
    [0] No known problems
    [one] One problem
    *[other] { $failing } problems
    }
status-worked = worked { $time } ago
status-untried = not used since I started
status-failing = failing for { $time }
status-missing = missing
status-free = { $free } MB free
status-footer = Butler { $version }, running for { $time }.
model-too-long = The conversation does not fit the model's context. /new starts a fresh one; the context should be at least 8,000 tokens.
model-no-credit = The account at the model's provider is out of credit or over its quota: top it up there.
