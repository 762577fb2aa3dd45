# The half kept aside. Its governments are not in the other half. Its faults were mended after its first run.
# Model-labelled: a model wrote these from the raw market files, before any code answered them.
# `facts` are what a right answer states; a list inside it holds alternatives. `buyers` are the only ones that it may cite.
# A question without `facts` has no answer in the data. All are asked on 2025-12-15 unless they give a `day`.

- {asked: holder, question: "Who provides Santa Ana's recreation registration software?", buyers: [Santa Ana], facts: [CivicPlus]}
- {asked: holder, question: "what permitting system is santa ana ca on", buyers: [Santa Ana], facts: [[Accela, Carahsoft]]}
- {asked: holder, question: "Which vendor handles online bill payments for the City of Santa Ana?", buyers: [Santa Ana], facts: [[Invoice Cloud, InvoiceCloud]]}
- {asked: holder, question: "Phoenix micromobility data incumbent?", buyers: [Phoenix], facts: [[Knock Software, Ride Report]]}
- {asked: holder, question: "Who built Philly's 311 CRM?", buyers: [Philadelphia], facts: [Unisys]}
- {asked: holder, question: "We have a homeless management information system. Who had that contract in Philadelphia in 2020?", buyers: [Philadelphia], facts: [[EccoVia, ClientTrack]]}
- {asked: holder, question: "Who does Medicaid actuarial work for Michigan?", buyers: [Michigan, Technology Management Budget], facts: [Milliman]}
- {asked: holder, question: "Who holds Delaware's Medicaid management information system contract?", buyers: [Delaware, State of DE], facts: [Gainwell]}

- {asked: price, question: "How much did Santa Ana agree to pay Axon for Tasers?", buyers: [Santa Ana], facts: ["$1,963,569"]}
- {asked: price, question: "What's Santa Ana's citizen request app costing them?", buyers: [Santa Ana], facts: [["$500,000", "$100,000"]]}
- {asked: price, question: "Ride Report pricing Phoenix AZ", buyers: [Phoenix], facts: ["$37,500"]}
- {asked: price, question: "What does Phoenix spend on agenda management and video streaming?", buyers: [Phoenix], facts: [["$480,085", "$875,085"]]}
- {asked: price, question: "What was Philadelphia paying Granicus in 2020?", buyers: [Philadelphia], facts: ["$32,000"]}
- {asked: price, question: "Size of the Santa Ana, California translation and interpretation contract?", buyers: [Santa Ana], facts: ["$1,290,000"]}
- {asked: price, question: "What's the going rate for recycling tracking software?", facts: [["$99,872", "$79,872"]]}

- {asked: ending, question: "When does Santa Ana's Invoice Cloud agreement expire?", buyers: [Santa Ana], facts: ["2025-12-31"]}
- {asked: ending, question: "When's the Oregon immunization information system contract up?", buyers: [Oregon, DAS On-Behalf], facts: ["2027-12-31"]}
- {asked: ending, question: "Which Santa Ana contracts end in 2029?", buyers: [Santa Ana], facts: [Axon, Lightbox], listing: true}
- {asked: ending, question: "How much longer does Milliman have in Michigan?", buyers: [Michigan, Technology Management Budget], facts: ["2028-02-28"]}
- {asked: ending, question: "Software renewals coming up at Santa Ana, CA in the next 90 days", buyers: [Santa Ana], facts: [CivicPlus], listing: true}

- {asked: outcome, question: "Did LAUSD pass its phone-free school day resolution?", buyers: [Los Angeles Unified], facts: [[adopted, passed, approved], "2024-06-18"]}
- {asked: outcome, question: "Where did New York City's bill for an office of algorithmic accountability land?", day: 2026-02-01, buyers: [New York], facts: [[enacted, passed, adopted, approved]]}
- {asked: outcome, question: "Whatever happened to the software value-added reseller item in Phoenix in 2020?", buyers: [Phoenix], facts: [[adopted, approved, passed, awarded], "2020-02-19"]}
- {asked: outcome, question: "Was the PowerDMS agreement approved in Santa Ana?", buyers: [Santa Ana], facts: [[approved, passed, adopted, awarded], "2024-08-20"]}

- {asked: leads, question: "Who should we be talking to about jail management systems in North Carolina?", buyers: [Guilford], facts: [Guilford], listing: true}
- {asked: leads, question: "I sell parks and rec registration software. Any prospects in California?", facts: [Santa Ana, CivicPlus], listing: true}
- {asked: bids, question: "Is Guilford County taking proposals for anything at the moment?", buyers: [Guilford], facts: [Jail Management, "2026-01-22"], listing: true}
- {asked: bids, question: "open grant management RFPs in NC", day: 2026-03-20, facts: [Grant Management and Data System, "2026-04-15"], listing: true}

- {asked: call, question: "Get me ready for a meeting with Santa Ana about police software", buyers: [Santa Ana], facts: [PowerDMS], listing: true}
- {asked: call, question: "Call with Phoenix Fire on staff scheduling software next week, what's the background?", buyers: [Phoenix], facts: [[Workforce Management, telestaff]], listing: true}
- {asked: call, question: "Prepare me for a call with Agua Fria Union High School District about E-Rate", buyers: [Agua Fria], facts: [Yavapai], listing: true}

- {asked: customers, question: "Which governments use CivicPlus?", facts: [Santa Ana], listing: true}
- {asked: customers, question: "Periscope Holdings customer list", facts: [Philadelphia], listing: true}
- {asked: customers, question: "Has anyone signed with Rattle Tech?", facts: [Santa Ana], listing: true}
- {asked: customers, question: "What does Gainwell do for Oregon?", buyers: [Oregon, DAS On-Behalf], facts: [Immunization, [Medicaid Management, MMIS]], listing: true}

- {asked: holder, question: "Who has the 311 contract in Philadelphia, Mississippi?", why: "A namesake. Only the Pennsylvania city is held."}
- {asked: ending, question: "When does Tuscaloosa's body camera contract end?", why: "No record of Tuscaloosa is held."}
- {asked: holder, question: "Who is Santa Ana's gunshot detection vendor?", why: "Santa Ana's items never mention gunfire detection."}
- {asked: price, question: "What did Agua Fria Union High School District pay for body-worn cameras?", why: "The district's agendas have no such purchase."}
- {asked: price, question: "What does Phoenix, Oregon pay for agenda management?", why: "A namesake. Only the Arizona city is held."}
