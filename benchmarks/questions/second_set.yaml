# Written after the faults of the first 80 were mended, and run once. Its governments are theirs, and its topics are not.
# Model-labelled from the raw market files. The fields are those of kept_aside.yaml.

- {asked: holder, question: "Who looks after the lab information management system at Columbus, Ohio?", buyers: [Columbus], facts: [Labworks]}
- {asked: holder, question: "Columbus OH income tax system - whose is it?", buyers: [Columbus], facts: [[Fast, GenTax]]}
- {asked: holder, question: "Which LMS does Columbus, Ohio train its staff on?", buyers: [Columbus], facts: [Cornerstone]}
- {asked: holder, question: "Any idea who put in the laptop kiosks at Santa Ana's libraries?", buyers: [Santa Ana], facts: [[Java Connections, LaptopsAnytime]]}
- {asked: holder, question: "Who was behind Philadelphia's lobbying software?", buyers: [Philadelphia], facts: [Acclaim]}
- {asked: holder, question: "who supports the wire intercept system for phoenix police", buyers: [Phoenix], facts: [JSI]}

- {asked: price, question: "What did Smartsheet Control Center set Columbus, OH back?", buyers: [Columbus], facts: ["$273,651"]}
- {asked: price, question: "Latest Pen-Link bill for Columbus, Ohio: how much?", buyers: [Columbus], facts: ["$139,680"]}
- {asked: price, question: "How much did Santa Ana shell out to EyeP Solutions?", buyers: [Santa Ana], facts: ["$66,107"]}
- {asked: price, question: "What was the treasurer's debt management software costing Philadelphia in 2020?", buyers: [Philadelphia], facts: ["$45,000"]}
- {asked: price, question: "Dollar value of the Tidalis deal at Los Angeles?", day: 2026-02-01, buyers: [Los Angeles], facts: ["$3,996,128"]}

- {asked: ending, question: "Until when is Phoenix tied to JSI Telecom?", buyers: [Phoenix], facts: ["2028-12-12"]}
- {asked: ending, question: "When could we go after Phoenix's ImageSite contract? When does it end?", buyers: [Phoenix], facts: [January 2029]}
- {asked: ending, question: "Expiry date for Bolero at the University of Nebraska Lincoln, please", buyers: [Nebraska], facts: ["2026-07-05"]}
- {asked: ending, question: "When does the Patient Safety Reporting System contract in Pennsylvania wrap up?", buyers: [Patient Safety], facts: ["2029-06-30"]}

- {asked: outcome, question: "Did the Talend renewal get through council in Columbus, Ohio this year?", buyers: [Columbus], facts: [[approved, passed], "2025-04-28"]}
- {asked: outcome, question: "Did Phoenix sign off on the FARO scanner maintenance?", buyers: [Phoenix], facts: [[approved, adopted], "2024-01-03"]}

- {asked: bids, question: "Is anybody in Hawaii out for compensation management software?", day: 2026-07-28, buyers: [Hawaii], facts: [Compensation Management, "2026-07-30"], listing: true}
- {asked: bids, question: "Has Atlanta ever tendered for real-time passenger information?", buyers: [Atlanta], facts: [Streetcar], listing: true}
- {asked: call, question: "Seeing Columbus, OH on Thursday about environmental health software. Fill me in.", buyers: [Columbus], facts: [[3SG, Accela]], listing: true}
- {asked: customers, question: "Where does Upland Software have government business?", facts: [Philadelphia], listing: true}
- {asked: leads, question: "Our product is a learning management system. Who in Ohio is worth approaching?", facts: [Columbus, Cornerstone], listing: true}

- {asked: price, question: "What's Phoenix, AZ forking over for OpenGov?", why: "Phoenix's items never name it."}
- {asked: holder, question: "Who put in license plate readers for Agua Fria Union High School District?", why: "The district's agendas have no such purchase."}
- {asked: ending, question: "When does Spokane's learning management system contract wrap up?", why: "No record of Spokane is held."}
