## src/paging.rs

limit-must-be-from-1 = limit должен быть от 1 до {$most}
cursor-is-not-one-of-this-lists = курсор не от этого списка

## src/problem.rs

unreadable-request = запрос не читается ({$cause})
    .page = адрес страницы или форма не читается
it-took-too-long = запрос выполнялся слишком долго и не выполнен; его можно повторить
it-may-have-been-done = запрос прерван и мог быть выполнен; проверьте, прежде чем повторять
cause-is-logged = причина записана в журнале сервера
store-is-not-available = база данных недоступна

## src/tokens/caller.rs

this-needs-permission = для этого нужно право {$permission}
tokens-user-is-not-guid = в токене нет идентификатора пользователя
token-names-no-company = в токене не указана компания

## src/tokens/keys.rs

identity-services-keys-cannot-be-fetched = служба входа не отвечает

## src/tokens/mod.rs

there-is-no-bearer-token = нет токена
token-is-not-signed-jwt = это не токен платформы
no-known-key-has-signed = токен подписан неизвестным ключом
token-has-expired = срок токена истёк
tokens-issuer-audience-or-times = токен выдан не для этой службы или ещё не действует
token-names-no-user = в токене не указан пользователь

## src/tokens/open_id.rs

identity-service-did-not-sign = служба входа не подтвердила вход; попробуйте ещё раз
identity-service-does-not-answer = служба входа не отвечает

## src/turns.rs

other-files-are-being-read = сейчас загружаются другие файлы; повторите чуть позже
file-took-more-than-minute = файл загружался дольше минуты

## src/admission.rs

too-many-requests-at-once = у вашей компании слишком много незавершённых запросов; повторите чуть позже
server-is-busy = сервер занят; повторите чуть позже
