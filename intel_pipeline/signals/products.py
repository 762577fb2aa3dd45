"""Makers and products that governments name when they buy technology."""

import re

_PRODUCTS = """Accela, Acrobat, Actian, Adobe, ADP, Akamai, Alteryx, Amazon Web Services, Apple, Appian, ArcGIS,
Arista, Aruba, Atlassian, AudioCodes, AutoCAD, Autodesk, Avaya, AWS, Axon, Azure, Barracuda, Bentley, BeyondTrust,
Bloomberg, Bluebeam, BMC, Broadcom, Cellebrite, CentralSquare, Cerner, Check Point, Cisco, Citrix, Cityworks,
CivicPlus, Cloudflare, Cognos, Comcast, Commvault, Crestron, CrowdStrike, CyberArk, Databricks, Dell, DocuSign,
Dynatrace, Elasticsearch, EMC, EnerGov, Esri, Everbridge, Fortigate, Fortinet, Fujitsu, Gartner, Genesys, Genetec,
GitHub, GitLab, Google, Granicus, Hewlett Packard, HP, HPE, Hyland, IBM, Infoblox, Infor, Informatica, iPad, iPhone,
Ivanti, Jira, Juniper Networks, KnowBe4, Kofax, Kronos, Laserfiche, Lenovo, LexisNexis, MathWorks, MATLAB, Maximo,
McAfee, Meraki, Microsoft, Mimecast, Motorola, MuleSoft, Munis, NEOGOV, NetApp, Nutanix, Nvidia, Office 365, Okta,
OnBase, OpenGov, OpenText, Oracle, Palantir, Palo Alto Networks, Panasonic, PeopleSoft, Power BI, Proofpoint, Pure
Storage, Qlik, Qualtrics, Qualys, Red Hat, Rubrik, SailPoint, Salesforce, SAP, SAS, SentinelOne, ServiceNow,
SharePoint, Smartsheet, Snowflake, SolarWinds, SolidWorks, Sophos, Splunk, SPSS, SQL Server, Symantec, Tableau,
Tanium, Tenable, Trellix, Trimble, Tyler Technologies, UiPath, UKG, Varonis, Veeam, Verizon, Veritas, VMware, Webex,
Westlaw, Workday, Xerox, Zendesk, Zoom, Zscaler"""

PRODUCT_NAMES = tuple(" ".join(entry.split()) for entry in _PRODUCTS.split(","))
_BY_SPELLING = {name.lower(): name for name in PRODUCT_NAMES}
_FIRST_WORDS = {name.split()[0] for name in _BY_SPELLING}
_WORD = re.compile(r"[A-Za-z0-9]+")


def find_products(text: str) -> list[str]:
    """The known products that the text names. A word in lower case ("sap", "zoom") is only a word."""
    words = _WORD.findall(text)
    found = {}
    for position, word in enumerate(words):
        if word.lower() in _FIRST_WORDS and not word.islower():
            for length in (3, 2, 1):
                if name := _BY_SPELLING.get(" ".join(words[position : position + length]).lower()):
                    found[name] = True
                    break
    return list(found)
