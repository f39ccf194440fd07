## src/card.rs

tick-all = Tick all
untick-all = Untick all

## src/field.rs

empty = empty

## src/gate.rs

form-has-lapsed-and-nothing = the form has lapsed, and nothing was done; fill it in again
form-was-not-sent-from-this-site = the form was not sent from this site

## src/page.rs

done = Done
you-may-not-do-this = You may not do this
not-found = Not found
try-again-in-moment = Try again in a moment
that-was-not-done = That was not done
to-first-page = To the first page

## src/request.rs

there-is-no-such-page = there is no such page
token-has-expired = the token has expired
field-fault = “{$label}” {$fault}

## src/session.rs

token-is-too-long = the token is too long

## src/step.rs

see-what-was-done = See what was done
this-form-has-been-carried = This form has been carried out
back-to-form = Back to the form
go-back = Go back

## src/upload.rs

file-is-larger-than-16 = the file is larger than 16 MiB
file-stopped-arriving = the file stopped arriving

## templates/base.html

search = Search
other-language = Русский
sign-out = Sign out
what-you-had-typed-on-this-page = What you had typed on this page is no longer kept.

## templates/field.html

saved-now-label = Saved now:

## templates/page.html

not-yet = not yet

## templates/sign_in.html

sign-in = Sign in
your-sign-in-has-expired = Your sign-in has expired. Nothing was posted. Sign in, and you will be back on your page.
sign-in-with-platform = Sign in with the platform
this-is-demo = This is the demo. All of its money is made up.
your-platform-token = Your platform token
sign-in-sign-in = Sign in

## templates/table.html

there-is-nothing-here = There is nothing here.
