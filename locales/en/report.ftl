command-refused = Mark the last answer as a refusal
command-refusals = How often a model has refused
command-why = What the last turn read, proposed and ran
command-report = A page of what I have done
trigger-message = A message
trigger-reply = A reply to a message
trigger-forward = A forward
trigger-file = A file or photo
trigger-voice = A voice note
trigger-job = A standing job
trigger-approval = An approved card
refused-marked = Counted as a refusal
refused-left-out = That exchange is left out of the conversation from now on.
refused-already = That is already counted as a refusal.
refused-nothing = I find no answer of the model's there. Send /refused as a reply to the answer, within 30 days.
refusals-heading = { $days ->
    [one] Refusals today
    *[other] Refusals in the last { $days } days
    }
refusals-tally = { $count } refused, of { $messages ->
    [one] 1 message
    *[other] { $messages } messages
    }
refusals-rate = { $whole }.{ $tenth }%
refusals-bursts = Bursts
refusals-burst = { $count } within { $minutes } min
refusals-newest = The newest
refusals-marked-by = marked by { $name }
refusals-how-to-mark = /refused marks one that I missed.
why-heading = The last turn
why-nothing = Nothing has been asked here yet.
why-read = Read
why-proposed = Proposed
why-ran = Ran
why-none = Nothing
why-context = This chat so far, and remembered facts that fit
why-facts = Remembered facts that fit
why-outside = outside text
why-failed = it failed
why-undecided = Not decided
why-clean = No outside text was read.
why-exposed = Outside text was read, so every change after it needs a card.
why-alerts = ⚠️ { $count ->
    [one] One passage was aimed at an assistant.
    *[other] { $count } passages were aimed at an assistant.
    }
report-heading = { $days ->
    [one] Butler's report for today
    *[other] Butler's last { $days } days
    }
report-open = Open the file in a browser.
report-not-here = A terminal cannot show the page. Run “butler report --html > report.html”.
report-days = After the command, give a number of days from 1 to { $most }, or nothing.
report-sent-privately = The report is on its way to your private chat.
report-not-delivered = ⚠️ The report did not reach you. Open a private chat with me, and send /report there.
report-made = As of { $time } ({ $zone })
report-runs = Runs
report-alerts = Injection alerts
report-refusals = Refusals
report-pending = Pending cards
report-decisions = Decisions
report-usage = Tokens
report-timeline = Timeline
report-chart = { $days ->
    [one] Runs each day, at most { $most }. An amber day had an injection.
    *[other] Runs in each { $days } days, at most { $most }. An amber bar had an injection.
    }
report-nothing-yet = Nothing has run in these days.
report-left-out = Older entries left out: { $count }. “butler report --json” has them all.
report-in-group = in a group
report-in-terminal = in the terminal
report-exposed = read outside text
report-proposed = { $count ->
    [one] proposed a card
    *[other] proposed { $count } cards
    }
report-card = { $count ->
    [one] A change
    *[other] { $count } changes
    } for { $name }: { $tools }
report-expires = Good until { $time }
report-approved = Approved by { $name }
report-denied = Denied by { $name }
report-waiting = Waiting for a tap
report-undone = Undone by { $name }
report-granted = A grant made by { $name }
report-revoked = A grant revoked by { $name }
report-approved-skill = A skill approved by { $name }
report-approved-tool = An MCP tool approved by { $name }
report-under-grant = Under a grant
report-needed-no-card = Needed no card
report-state-open = Running
report-state-failed = Failed
report-state-stopped = Stopped
report-state-refused = Refused
report-had-alerts = { $count ->
    [one] 1 injection
    *[other] { $count } injections
    }
report-alert = Injection in { $source }
report-handled = Found by { $by }; { $action }
