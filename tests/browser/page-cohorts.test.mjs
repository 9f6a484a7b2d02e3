// A cohort with outcomes on the page: survival, signatures, and columns that are made from scores.

import assert from "node:assert/strict";
import { example, textFile, visits } from "./visitor.mjs";

const { visit } = await visits();
const COHORT = ["simulated-cohort.tsv.gz", "simulated-cohort-clinical.tsv"].map(example);

visit("a cohort and its clinical sheet reach Kaplan-Meier curves, whose groups can join the sheet", async (visitor) => {
  await visitor.drop(...COHORT);
  await visitor.press("Choose a question");
  assert.match(await visitor.run(), /go with the outcome more than random genes do.*G2M checkpoint/);
  assert.match(await visitor.figure("Kaplan-Meier"), /^G2M checkpoint/);

  await visitor.press(/^Add “G2M checkpoint \(median\)”/);
  await visitor.choose("Which pathways differ between groups?");
  assert.equal(await visitor.field("Compare by").inputValue(), "STAGE");
  await visitor.field("Compare by").selectOption("G2M checkpoint (median)");
  assert.match(await visitor.run(), /circular and no p is given/);
  assert.match((await visitor.recipe()).derived["G2M checkpoint (median)"].origin, /split at the median/);
});

visit("a follow-up time under Compare by leads to survival, which keeps its own covariates", async (visitor) => {
  await visitor.add(...COHORT);
  await visitor.choose("Which pathways differ between groups?");
  await visitor.field("Compare by").selectOption("OS_MONTHS");
  assert.equal(await visitor.field("Event").inputValue(), "OS_STATUS");
  await visitor.field("STAGE").check();
  assert.match(await visitor.run(), /adjusted for STAGE/);
  await visitor.choose("Which pathways differ between groups?");
  assert.equal(await visitor.field("Compare by").inputValue(), "STAGE");
});

visit("activity takes PROGENy, unless a signature was brought", async (visitor) => {
  await visitor.openExample("Androgen");
  await visitor.choose("Which signalling pathways or regulators are active?");
  assert.match(await visitor.run(), /Of 14 sets.*Androgen/);

  await visitor.press("Data");
  await visitor.add(textFile("response.csv", "gene,weight\nKLK3,2\nKLK2,1.5\nTMPRSS2,1\nFKBP5,2\nNKX3-1,1\nOPRK1,-1\nDDC,-1\n"));
  await visitor.press("Question");
  assert.match(await visitor.run(), /higher in androgen.*response/);
});
