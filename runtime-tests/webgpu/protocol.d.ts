// The parts of docs/runners.md and docs/reflection.md that the runner reads.

export interface Slot {
  slot: string;
  bytes: string;
  format: string;
  size: [number, number, number];
  layers: number;
  mips: number;
  samples: number;
  counter?: number;
  sampler?: { linear?: boolean; wrap?: boolean; comparison?: "None" | "Less" | "Greater" };
}

export interface Binding {
  slot: number;
  space: number;
}

export interface Resource {
  dimension: string;
  used: boolean;
  slots: string[];
  binding: Binding;
  counterBinding?: Binding;
  stride?: number;
  type?: { size: number };
  imageFormat?: string;
  webgpu: Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;
}

export interface Element {
  systemValue?: string;
  assignedLocations?: number[];
  type: { count?: number; element?: Element["type"] };
}

export interface EntryPoint {
  nameInOutput: string;
  outputs: Element[];
}

export interface Shader {
  stage: "Compute" | "Vertex" | "Pixel";
  code: string;
  reflection: { requiredFeatures?: string[]; resources: Resource[]; entryPoints: EntryPoint[] };
}

export interface Job {
  shaders: Shader[];
  run: boolean;
  groups: [number, number, number];
  draw: { vertices: number; instances: number; topology: string; adjacency: boolean; views: number };
  resources: Slot[];
}

export interface Written {
  slot: string;
  bytes?: string;
  counter?: number;
}
