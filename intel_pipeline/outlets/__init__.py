"""How leads reach a startup: its weekly brief, calendar feed, CRM files and webhook."""
