"""Sends one plain-text e-mail to one address."""

import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, getaddresses, make_msgid

from intel_pipeline.notify.outcomes import OutcomeUnknown, Payload, Receipt, Rejected, TryLater
from intel_pipeline.settings.delivery import DeliverySettings

TLS_PORT = 465


def addresses(listed: str | None) -> list[str]:
    pairs = getaddresses([part for part in (listed or "").replace(";", ",").split(",") if part.strip()])
    return list(dict.fromkeys(address for _, address in pairs if address))


def send_mail(settings: DeliverySettings, payload: Payload) -> Receipt:
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit"))  # A server may refuse 8 bits.
    message["From"] = settings.email_from
    message["To"] = payload["to"]
    message["Subject"] = " ".join(payload["subject"].split())
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain="intel-pipeline")
    message.set_content(payload["body"])
    with closing(_connect(settings)) as server:
        try:
            server.send_message(message)
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(*next(iter(error.recipients.values()))) from None
        except smtplib.SMTPNotSupportedError:
            raise Rejected("The mail server takes only addresses in ASCII.") from None
        except (smtplib.SMTPSenderRefused, smtplib.SMTPDataError) as error:
            if not 400 <= error.smtp_code < 600:
                raise OutcomeUnknown("The mail server's answer could not be read.") from None
            raise _refusal(error.smtp_code, error.smtp_error) from None
        except OSError as error:
            raise OutcomeUnknown(f"The mail server gave no answer ({type(error).__name__}).") from None
        with suppress(OSError):  # The message is accepted, so the answer to the goodbye is not awaited.
            server.putcmd("quit")
    return {"message_id": message["Message-ID"]}


def _connect(settings: DeliverySettings) -> smtplib.SMTP:
    if not settings.smtp_host:
        raise Rejected("E-mail needs INTEL_SMTP_HOST.")
    address, timeout = (settings.smtp_host, settings.smtp_port), settings.send_timeout_seconds
    server: smtplib.SMTP
    try:
        if settings.smtp_port == TLS_PORT:
            server = smtplib.SMTP_SSL(*address, timeout=timeout, context=ssl.create_default_context())
        else:
            server = smtplib.SMTP(*address, timeout=timeout)
            server.ehlo()
            if settings.smtp_password or server.has_extn("starttls"):
                server.starttls(context=ssl.create_default_context())
        if settings.smtp_password:
            server.login(settings.smtp_username or "", settings.smtp_password.get_secret_value())
    except smtplib.SMTPNotSupportedError as error:
        raise Rejected(f"The password was not sent: {error}") from None
    except smtplib.SMTPResponseException as error:
        raise _refusal(error.smtp_code, error.smtp_error) from None
    except OSError as error:
        raise TryLater(f"The mail server could not be reached: {error}") from None
    return server


def _refusal(code: int, said: bytes | str) -> Exception:
    words = said.decode(errors="replace") if isinstance(said, bytes) else said
    reason = f"The mail server answered {code}: {words[:200]}"
    return Rejected(reason) if code >= 500 else TryLater(reason)
