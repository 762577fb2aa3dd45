# The half to tune on: Columbus, Los Angeles, Portland, Atlanta, a university and three states.
# Model-labelled: a model wrote these from the raw market files, before any code answered them.
# `facts` are what a right answer states; a list inside it holds alternatives. `buyers` are the only ones that it may cite.
# A question without `facts` has no answer in the data. All are asked on 2025-12-15 unless they give a `day`.

- {asked: holder, question: "Who runs the 311 system for Columbus, Ohio?", buyers: [Columbus], facts: [Granicus]}
- {asked: holder, question: "what does columbus oh use for gunshot detection", buyers: [Columbus], facts: [[SoundThinking, ShotSpotter]]}
- {asked: holder, question: "Which company has the pay-by-phone parking contract in Columbus, OH?", buyers: [Columbus], facts: [ParkMobile]}
- {asked: holder, question: "Columbus Ohio GIS incumbent?", buyers: [Columbus], facts: [[Esri, Environmental Systems Research]]}
- {asked: holder, question: "We sell route optimization for garbage trucks. Who would we be displacing at the City of Columbus, OH?", buyers: [Columbus], facts: [Routeware]}
- {asked: holder, question: "Whose ERP is Los Angeles on?", buyers: [Los Angeles], facts: [Workday]}
- {asked: holder, question: "Who is New Jersey's MMIS vendor?", buyers: [New Jersey, Purchase and Property], facts: [Gainwell]}
- {asked: holder, question: "Who has Tennessee's Medicaid fraud, waste and abuse work?", buyers: [Tennessee], facts: [Deloitte]}

- {asked: price, question: "How much is Columbus, OH paying Granicus for 311?", buyers: [Columbus], facts: ["$327,257"]}
- {asked: price, question: "What did the last Dayforce renewal cost Columbus?", buyers: [Columbus], facts: ["$1,948,150"]}
- {asked: price, question: "NeoGov price Columbus Ohio", buyers: [Columbus], facts: ["$189,551"]}
- {asked: price, question: "What did Columbus, Ohio spend on Cellebrite licenses in 2023?", buyers: [Columbus], facts: ["$193,587"]}
- {asked: price, question: "How big is LA's transit technology deal with Syncromatics?", buyers: [Los Angeles], facts: ["$43,144,545"]}
- {asked: price, question: "What's the University of Nebraska-Lincoln's Elsevier contract worth?", buyers: [Nebraska], facts: ["$13,807,403"]}
- {asked: price, question: "Ballpark, what do cities pay for an e-procurement platform like Bonfire?", facts: ["$168,813"]}

- {asked: ending, question: "When does Gainwell's contract with Tennessee run out?", buyers: [Tennessee], facts: ["2026-06-30"]}
- {asked: ending, question: "When is Paciolan up for renewal at University of Nebraska Lincoln?", buyers: [Nebraska], facts: ["2028-06-30"]}
- {asked: ending, question: "New Jersey contracts ending in 2027", buyers: [New Jersey, Purchase and Property], facts: [Gainwell, "2027-04-30"], listing: true}
- {asked: ending, question: "How long is Los Angeles locked in with Workday?", buyers: [Los Angeles], facts: [["2029-04-11", "April 2029"]]}
- {asked: ending, question: "Any Gainwell contracts in Indiana expiring in the next 12 months?", buyers: [Indiana, FSSA], facts: ["2026-08-31"], listing: true}

- {asked: outcome, question: "Did Columbus, OH end up approving the move to Accela's cloud?", buyers: [Columbus], facts: [[approved, passed, adopted, awarded], ["$1,033,000", "$595,000", "$1,628,000"]]}
- {asked: outcome, question: "What happened with Portland, Oregon's ban on algorithmic rent pricing?", buyers: [Portland], facts: [[passed, approved, adopted], "2025-11-20"]}
- {asked: outcome, question: "What became of the Rubicon contract in Columbus, Ohio?", buyers: [Columbus], facts: [[Wastech, Routeware]], listing: true}
- {asked: outcome, question: "Did Atlanta ever put body cameras out to bid?", buyers: [Atlanta], facts: ["2015-08-05"]}

- {asked: leads, question: "Who should I call about contact center software in Tennessee?", buyers: [Tennessee], facts: [TennCare], listing: true}
- {asked: leads, question: "We make a police wellness app. Which Ohio governments are worth a call?", buyers: [Columbus], facts: [Columbus, [Lexipol, Cordico]], listing: true}
- {asked: bids, question: "Are there any open RFPs in Tennessee right now?", buyers: [Tennessee], facts: [TennCare, "2026-02-10"], listing: true}
- {asked: bids, question: "fleet management software solicitations from Atlanta in 2016", buyers: [Atlanta], facts: [FC-8707], listing: true}

- {asked: call, question: "Prepare me for a call with Columbus, OH about permitting software", buyers: [Columbus], facts: [Accela], listing: true}
- {asked: call, question: "I'm meeting the City of Los Angeles tomorrow on transit tech. What should I know?", buyers: [Los Angeles], facts: [Syncromatics], listing: true}
- {asked: call, question: "Brief me on Columbus Ohio asset management before my demo", buyers: [Columbus], facts: [[Azteca, Cityworks]], listing: true}

- {asked: customers, question: "Who buys from Routeware?", facts: [Columbus], listing: true}
- {asked: customers, question: "Which states are Gainwell customers?", facts: [[Tennessee], [New Jersey, NJ], [Indiana, FSSA]], listing: true}
- {asked: customers, question: "where has Paciolan won business", facts: [Nebraska], listing: true}
- {asked: customers, question: "What has Axon sold to Columbus, Ohio?", buyers: [Columbus], facts: [[taser, conducted, body worn, body-worn], [drone, evidence]], listing: true}

- {asked: holder, question: "Who runs 311 in Columbus, Georgia?", why: "A namesake. Only the Ohio city is held."}
- {asked: price, question: "What does Boise pay for permitting software?", why: "No record of Boise is held."}
- {asked: holder, question: "Who supplies Portland, Oregon's payroll system?", why: "Portland's titles never mention payroll."}
- {asked: price, question: "How much does Columbus, OH pay Zencity?", why: "The vendor is in no file."}
- {asked: call, question: "Prep me for a call with Portland, Maine", why: "A namesake. Only the Oregon city is held."}
