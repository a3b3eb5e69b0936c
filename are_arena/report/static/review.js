// A judge's review against a rubric, and the screenshots of an episode in a browser.

function screenshot({ trace }, id, description) {
  const image = trace.images[id];
  if (!image) return html("span.note", "This image was dropped at the episode's size limit.");
  return html("img.screenshot", { src: `data:${image.media_type};base64,${image.data}`, alt: description });
}

/** A review counts an episode's tool calls from 1. */
function callLink(episode, number, label) {
  const call = number ? episode.trace.tool_calls[number - 1] : null;
  return call && stepLink(episode, call.sequence, `${label} ${number}`);
}

function decisionTable(episode, decisions) {
  return html("div.decisions", table(["Decision", "Criterion", "The judge's reason"], decisions.map((each) => [
    badge(each.passed ? "passed" : "failed", each.passed ? "met" : "not met"),
    each.criterion,
    [each.reason, html("p.actions", callLink(episode, each.step, "Evidence: step"), callLink(episode, each.first_wrong_step, "First wrong: step"))],
  ])));
}

panels.push({
  name: "review", title: "Rubric review", order: 25,
  applies: (episode) => Boolean(episode.trace.review),
  render(episode) {
    const { review, scoring } = episode.trace;
    return [
      html("p", badge(review.passed ? "passed" : "failed", `rubric ${review.passed ? "passed" : "failed"}`),
        ` Judged by ${review.model}, which saw ${counted(review.screenshots, "screenshot")}.`,
        scoring !== "rubric" && " The episode's status is the oracle's verdict; this review is no part of it."),
      review.left_out.map((sentence) => note(sentence)),
      decisionTable(episode, review.decisions),
      judgeAnswers(episode, true),
    ];
  },
}, {
  name: "screenshots", title: "Screenshots", order: 27,
  applies: (episode) => episode.trace.tool_calls.some((call) => call.images.length),
  render: (episode) => html("div.film", episode.trace.tool_calls.map((call, position) => call.images.map((id) =>
    html("a.card", { href: link("episode", episode.id, "timeline", call.sequence) },
      screenshot(episode, id, `After step ${position + 1}`),
      html("span", `${position + 1}. `, toolName(call.tool), " ", call.error && badge("error"), " ", html("span.gist", gist(call.arguments))))))),
});
