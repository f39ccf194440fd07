## src/paging.rs

limit-must-be-from-1 = limit must be from 1 to {$most}
cursor-is-not-one-of-this-lists = the cursor is not one of this list's

## src/problem.rs

unreadable-request = {$cause}
it-took-too-long = it took too long and was not done; the same request is safe to repeat
it-may-have-been-done = it was cut off and may have been done; look before you repeat it
cause-is-logged = the server's log has the cause
store-is-not-available = the store is not available

## src/tokens/caller.rs

this-needs-permission = this needs the permission {$permission}
tokens-user-is-not-guid = the token's user is not a Guid
token-names-no-company = the token names no company

## src/tokens/keys.rs

identity-services-keys-cannot-be-fetched = the identity service's keys cannot be fetched

## src/tokens/mod.rs

there-is-no-bearer-token = there is no bearer token
token-is-not-signed-jwt = the token is not a signed JWT
no-known-key-has-signed = no known key has signed the token
token-has-expired = the token has expired
tokens-issuer-audience-or-times = the token's issuer, audience or times are wrong
token-names-no-user = the token names no user

## src/tokens/open_id.rs

identity-service-did-not-sign = the identity service did not sign you in; try again
identity-service-does-not-answer = the identity service does not answer

## src/turns.rs

other-files-are-being-read = other files are being read; try again shortly
file-took-more-than-minute = the file took more than a minute to arrive

## src/admission.rs

too-many-requests-at-once = your company has too many requests under way; try again shortly
server-is-busy = the server is busy; try again shortly
