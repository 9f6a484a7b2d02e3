// Designs beyond two groups, chosen from what the page offers.

import assert from "node:assert/strict";
import { example, visits } from "./visitor.mjs";

const { visit } = await visits();

visit("a time course offers the difference of its curves, and finds the interferon response", async (visitor, page) => {
  await visitor.drop(example("time-course.tsv.gz"), example("time-course-samples.tsv"));
  await visitor.press("Choose a question");
  assert.match(await visitor.text(".design"), /252 samples from 17 subjects/);
  await visitor.press("Does the change over hours depend on symptoms?");
  assert.match(await visitor.run(), /in the change over hours, in 17 subjects.*Interferon/);
  await page.locator("[role=row]:has-text('Interferon gamma')").first().click();
  await visitor.figure("Interferon gamma response");
  const { design } = await visitor.recipe();
  assert.deepEqual([design.subject, design.curve, design.differs_by.column], ["subject", 3, "symptoms"]);
});

visit("a paired study offers its interaction, and another variable keeps the covariates", async (visitor) => {
  await visitor.drop(example("influenza.tsv.gz"), example("influenza-samples.tsv"));
  await visitor.press("Choose a question");
  await visitor.press("Does time act differently with symptoms yes than with no?");
  assert.match(await visitor.run(), /higher in symptoms yes than in symptoms no in the change from before to after/);
  await visitor.choose("Which pathways differ between groups?");
  await visitor.field("age").check();
  await visitor.field("Compare by").selectOption("symptoms");
  assert.match(await visitor.run(), /in 17 subjects/);
  assert.deepEqual((await visitor.recipe()).design.covariates, ["age"]);
});
