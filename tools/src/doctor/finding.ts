export interface Finding {
  /** `absent` is for what a run can do without. */
  state: 'ok' | 'absent' | 'PROBLEM';
  subject: string;
  text: string;
}
