import { Inject, Injectable } from '@nestjs/common';
import { SOURCE_HOST } from '#runtime';
import { readGithubFile, type SourceHost } from '#sources';
import { GithubFiles } from '#support';
import type { Answer } from '#verification/core';

/** Reads proofs through the same GitHub client, and quota, as the checks. */
@Injectable()
export class UpstreamGithubFiles extends GithubFiles {
  constructor(@Inject(SOURCE_HOST) private readonly host: SourceHost) {
    super();
  }

  read(repository: string, file: string): Promise<Answer<{ repository: string; content: string }>> {
    return readGithubFile(this.host, repository, file, { patient: false, freshSince: Date.now() });
  }
}
