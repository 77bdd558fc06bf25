import { type InstructionRules, purposeOf, scanText, scanTool } from '#detectors';
import { clip, type ProbeData, reveal, type Text, text, type Tool } from '#verification/core';
import type { Located } from './findings.js';

const MAX_NAME_BYTES = 160;

export function readReadme(readme: string, rules: InstructionRules): Located[] {
  return scanText({ text: readme, form: 'readme', purpose: '' }, rules).map((detection) => ({
    ...detection,
    place: 'readme',
    location: text(`README, line ${detection.line}`, `README, línea ${detection.line}`),
  }));
}

export function readDescription(
  name: string,
  description: string | null,
  rules: InstructionRules,
): Located[] {
  const field = { place: 'description', location: text('Description', 'Descripción') };
  return readField(description, field, purposeOf(name, description), rules);
}

export function readTitle(name: string, title: string | null, rules: InstructionRules): Located[] {
  return readField(
    title,
    { place: 'title', location: text('Title', 'Título') },
    purposeOf(name, title),
    rules,
  );
}

export function readEndpoint(
  { instructions, serverName, tools, namelessEntries = [] }: ProbeData,
  rules: InstructionRules,
): Located[] {
  const field = {
    place: 'instructions',
    location: text('The server’s instructions', 'Las instrucciones del servidor'),
  };
  const toolNames = (tools ?? []).map(({ name }) => name).join(' ');
  return [
    ...readField(instructions, field, purposeOf(serverName, instructions, toolNames), rules),
    ...(tools ?? []).flatMap((tool) => readTool(tool, rules)),
    ...namelessEntries.flatMap((entry) => readTool({ name: '?', entry }, rules)),
  ];
}

function readTool(tool: Tool, rules: InstructionRules): Located[] {
  const name = clip(tool.name, MAX_NAME_BYTES);
  return scanTool(tool, rules).map((detection) => {
    const where = reveal(`${name}, ${clip(detection.field, MAX_NAME_BYTES)}`);
    return {
      ...detection,
      place: `tool ${name} ${detection.field}`,
      location: text(`Tool ${where}`, `Herramienta ${where}`),
    };
  });
}

function readField(
  value: string | null,
  field: { place: string; location: Text },
  purpose: string,
  rules: InstructionRules,
): Located[] {
  if (value === null) return [];
  return scanText({ text: value, form: 'tool', purpose }, rules).map((detection) => ({
    ...detection,
    ...field,
  }));
}
