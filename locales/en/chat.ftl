welcome = Paired. Welcome, { $name }
help-examples = Write to me as you would to a person:
    • Dentist Tuesday at 3
    • Add milk and eggs to the shopping list
    • When does the pool open on Sunday?
help-cards = A change waits on a card until you tap Approve. Only real cards and receipts begin with the bell.
command-help = What I can do
command-new = Start a fresh conversation
command-stop = Stop what I am doing
stopped = Stopped
nothing-running = Nothing is running
fresh = A fresh conversation
fresh-kept = The calendar, lists and memories are as they were.
button-retry = Retry
trying-again = Trying again
own-fault = Something went wrong on my side.
reply-cut = (The model's answer was cut short.)
too-many-steps = That took more steps than I allow for one message. Ask again, a piece at a time.
see-the-file = This is too long for a message, so all of it is in the file sent with it.
model-declined = The model declined to answer that.
model-hopeless = The model did not manage a usable answer.
model-unreachable = I cannot reach the model just now.
model-too-slow = The model did not answer in time.
model-garbled = The model's server sent something that I cannot read: check BUTLER_MODEL_URL.
model-wrong-key = The model's provider refused the key: check BUTLER_MODEL_KEY.
model-not-found = The model was not found: check BUTLER_MODEL and BUTLER_MODEL_URL.
model-over-limit = The model is over its rate limit or quota just now.
model-unavailable = The model is not available just now (error { $code }).
model-bad-request = The model's server refused the request (error { $code }); the log says why.
