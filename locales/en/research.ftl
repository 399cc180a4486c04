research-ask = Ask the web: { $question }
research-read = Read { $link }
research-searching = Searching…
research-reading = { $pages ->
    [one] Reading a page…
    *[other] Reading { $pages } pages…
    }
research-writing = Writing it up…
research-done = Looked up
research-nothing = Found nothing to read
research-failed = The look-up failed
research-failed-because = ⚠️ Research failed: { $why }.
research-sources = Sources
research-unread = Could not read { $page }: { $why }
alert-heading = Text aimed at an assistant
alert-not-acted-on = It was not acted on. Nothing it asks for can run without a card.
alert-in-page = In { $page }:
alert-in-text = In text from outside the household:
alert-blocked = Blocked { $site }. /blocked takes that back.
button-block = Block { $site }
button-unblock = Unblock { $site }
command-blocked = Sites that research never reads
blocked-none = No site is blocked
blocked-heading = Blocked sites
