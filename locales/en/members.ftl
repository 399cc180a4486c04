role-owner = owner
role-adult = adult
role-child = child
in-private-only = Do this in your own chat with me, where nobody else reads along.
command-invite = Invite someone to the household
invite-who = Who is the invitation for?
invite-heading = Invitation: { $role }
invite-how = Send them this link. It works once, for 24 hours.
invite-not-yet = I have not reached Telegram yet, so I cannot make a link.
command-members = Who is in the household
members-heading = The household
members-group = the group { $title }
members-how = /invite adds a person. To add a group, put me in it and send /admit there.
member-details = Role: { $role }. Telegram id: { $id }.
member-really-remove = Remove { $name } from the household?
member-last-owner = The household needs an owner. Make someone else one first.
button-make = Make { $role }
button-remove = Remove
button-remove-group = Remove { $title }
button-back = Back
button-research-off = Turn research off
button-research-on = Turn research on
command-me = Your name, language and time zone
me-zone = Time zone: { $zone }
me-zone-home = Time zone: the household's
me-how = To change these, send for example:
    /me name Annie
    /me zone Europe/Paris
    /me zone home
me-no-such-zone = I do not know that zone. Use a name such as Europe/Paris or America/New_York.
group-not-admitted = I do not serve this group yet. An owner can send /admit here.
group-admitted = This group is admitted
group-how = I answer members of the household who mention me or reply to me. Everyone here can read what I say, and nobody's private things appear.
group-privacy-mode = Telegram's privacy mode is on, so a mention may never reach me. Reply to one of my messages or begin with { $ask }. To change that, send /setprivacy to @BotFather, choose Disable, then remove me from the group and add me again.
member-joined = { $name } has joined the household
